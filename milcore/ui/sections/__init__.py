"""Parts of single pages, where a page's script would grow too long to read."""
