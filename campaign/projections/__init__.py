"""What each viewer is told, as typed records that pages, sockets and the API all share. No storage, no request."""
