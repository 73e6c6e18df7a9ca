"""The data that settings name: generators, files and edits."""
