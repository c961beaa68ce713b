"""Understanding a grid of cells: where its tables are, what they hold, and the products in them."""
