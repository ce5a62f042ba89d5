"""What "hide similar" needs in a bundle."""
