"""The Rasa plugin. It spools turns to disk and forwards them to the Wakeful service over HTTP."""
