"""Runs the command line as `python -m nicofilter`."""

from nicofilter.cli import main

main(prog_name="nicofilter")
