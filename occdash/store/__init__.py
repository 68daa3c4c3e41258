"""What is kept on disk: the disposable cache, and durable uploads with their results."""
