"""Tables, formulas, designs and row matching. Nothing here fits."""
