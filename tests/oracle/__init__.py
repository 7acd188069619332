"""Independent models of what a chart means. They share no code with the product."""
