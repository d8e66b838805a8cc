# Moves every runner, and sends each frame's state to all players. A lost state is made up for by the next.
extends SceneTree

const Field = preload("field.gd")

var peer = NetworkedMultiplayerENet.new()
var runners = {}


func _initialize():
	Field.pace()
	peer.set_bind_ip("127.0.0.1")
	if peer.create_server(int(OS.get_environment("PORT"))) != OK:
		quit(1)
	peer.transfer_mode = NetworkedMultiplayerPeer.TRANSFER_MODE_UNRELIABLE_ORDERED


func _idle(seconds):
	peer.poll()
	while peer.get_available_packet_count() > 0:
		var turn = peer.get_var()
		if not runners.has(turn.player):
			runners[turn.player] = {"place": Vector2(40 * turn.player, 0), "turns": 0}
		runners[turn.player].turns = turn.turns
	for runner in runners.values():
		Field.move(runner, seconds)
	if not runners.empty():
		peer.put_var(runners)
