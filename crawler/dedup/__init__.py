"""Whether a candidate is new, a new version of a record, or a repeat of one."""
