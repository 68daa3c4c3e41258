"""The queue of jobs and its worker processes. The tasks call `api`, and nothing here knows of Flask."""
