"""What users keep in files: campaigns, sides and folders of sheets, fight logs, and matrices."""
