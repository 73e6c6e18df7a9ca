"""What every page is set in: title, navigation, notices and downloads."""
