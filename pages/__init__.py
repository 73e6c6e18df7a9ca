"""The dashboard: one script a page, the part of the same name, and the kit that they share."""
