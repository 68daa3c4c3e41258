"""The WSGI entry (`app:server`). `python app.py` runs the dashboard as `occdash serve` does."""

import sys

if __name__ == "__main__":
    from occdash.cli import main

    sys.exit(main(["serve", *sys.argv[1:]]))
elif __name__ != "__mp_main__":  # under that name, worker processes import the script that started them
    from occdash.web.app import create_app

    app = create_app()
    server = app.server
