"""What a claim ranges over. `region.Region` is the interface; each other module has one kind."""
