"""What comes in other than through a form: rosters, uploaded text and the demo."""
