# A bot that runs in circles. It turns at once on its own screen, and carries the others on from their last known state.
# The lines that print "zerolag" are all that this game has for the lab.
extends SceneTree

const Field = preload("field.gd")

var player = int(OS.get_environment("PLAYER"))
var peer = NetworkedMultiplayerENet.new()
var own = {"place": Vector2(40 * player, 0), "turns": 0}
var others = {}
var is_playing = false
var since_turn = 0.0


func _initialize():
	Field.pace()
	peer.connect("connection_succeeded", self, "send_turn")
	if peer.create_client(OS.get_environment("HOST"), int(OS.get_environment("PORT"))) != OK:
		quit(1)


func _idle(seconds):
	for runner in others.values():
		Field.move(runner, seconds)
	peer.poll()
	while peer.get_available_packet_count() > 0:
		take(peer.get_var())
	if is_playing:
		steer(seconds)


func send_turn():
	peer.set_target_peer(NetworkedMultiplayerPeer.TARGET_PEER_SERVER)
	peer.put_var({"player": player, "turns": own.turns})


func steer(seconds):
	since_turn += seconds
	if since_turn > 0.15 + 0.02 * player:
		since_turn = 0.0
		own.turns += 1
		print("zerolag issued %d-%d" % [player, own.turns])
		send_turn()
		print("zerolag shown %d-%d" % [player, own.turns])
	Field.move(own, seconds)


func take(runners):
	if not is_playing and runners.has(player):
		is_playing = true
		print("zerolag ready")
	for other in runners:
		if other == player:
			continue
		var guessed = others.get(other, runners[other])
		for turn in range(guessed.turns, runners[other].turns):
			print("zerolag shown %d-%d" % [other, turn + 1])
		if guessed.turns != runners[other].turns:
			print("zerolag measure correction %f" % guessed.place.distance_to(runners[other].place))
		others[other] = runners[other]
