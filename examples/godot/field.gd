# What the server and the clients agree on.
extends Reference

const SPEED = 120.0
const HEADINGS = [Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT, Vector2.UP]


# A runner is a dictionary with a place, and the number of turns that it has made.
static func move(runner, seconds):
	runner.place += HEADINGS[runner.turns % HEADINGS.size()] * SPEED * seconds


# Without a display, nothing else keeps the main loop from taking a whole core.
static func pace():
	Engine.target_fps = 60
