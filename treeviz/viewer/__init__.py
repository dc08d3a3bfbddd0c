"""The replay that the app, the offline file and Jupyter share: its JavaScript, and the JSON that it draws."""
