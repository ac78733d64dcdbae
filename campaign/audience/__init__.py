"""What each viewer is told, as plain data that pages, sockets and the API all share."""
