"""What tests and benchmarks share. It imports neither.

In one process:  `club` (the bot), `group` (a chat, tapped by hand), `virtual_time`
Real processes:  `processes` (Redis and the bot), `rig` (both, with the simulated Telegram)
Playing:         `players` (scripted), `reading` (what they make of a message), `mixed` (with a witness)
Timing:          `pace` (quick players in a group), `alone` (a person against computers)
Judging:         `history` (all that was said), `moves` and `acks` (what was acknowledged), `referee`
                 (replays a deal), `audit` and `reviews` (hold a run to the `promises`)
"""
