"""A local web page for exploring spaces."""
