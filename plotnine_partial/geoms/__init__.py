"""The geoms. They import matplotlib and the fitting code only when used."""
