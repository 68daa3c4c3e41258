"""What stands behind the page: routes and guards, and the jobs that run in worker processes."""
