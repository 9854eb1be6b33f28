name: restarting-manager
extends: dell
manager:
  attributes:
    WebServer.1.Timeout: {type: Integer, default: 1800, min: 60, max: 10800}
