"""The stages that decide, in the order of `ITEM_PIPELINES`."""
