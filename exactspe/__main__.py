"""`python -m exactspe`."""

from exactspe.cli import main

main(prog_name="exactspe")
