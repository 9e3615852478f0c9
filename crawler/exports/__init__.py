"""Reading the current records out of data folders, and the formats that other tools take."""
