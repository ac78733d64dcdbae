"""The Django side: the stored log, who may do and see what, pages, API and live sockets."""
