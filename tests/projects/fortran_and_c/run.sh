#!/bin/sh
exec "$1/main"
