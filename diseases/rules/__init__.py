"""What a rule system is written against. Nothing here knows of the log, undo or waiting."""
