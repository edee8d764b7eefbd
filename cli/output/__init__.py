"""Tables, formats and plots. Start at `report`."""
