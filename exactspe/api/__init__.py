"""The Python API. What is public is listed in `exactspe.__all__`."""
