/**
 * What the page and a worker say to each other: one JSON object a frame, on the socket `app/socket`.
 *
 * A seat is known by its badge (0 to 15), never by its position in the deal. Slots count from 0. Times are
 * milliseconds on the server's clock. A field marked optional may be left out when it is false, null or
 * empty.
 *
 * @typedef {string} Card As in the rules: `As`, `10h`, `Kd` or `Joker`.
 * @typedef {[badge: number, slot: number]} Place
 * @typedef {"easy" | "medium" | "hard"} Level
 * @typedef {"own" | "other" | "swap"} Step
 */

/**
 * From the page. `hello` comes first, and `since` is the version that the page had before its socket dropped.
 * `here` is sent whenever the page is hidden or shown, and every five seconds while it is shown.
 *
 * @typedef {{type: "hello", launch: string, start: string, since: number | null}
 *   | {type: "pong", n: number}
 *   | {type: "here", shown: boolean}
 *   | MoveFrame} PageFrame
 */

/**
 * A move is sent again, with the same `id`, after a reconnect, until it is answered. `match`, `deal` and
 * `race` are copied from the view in which it was made.
 *
 * @typedef {{type: "move", id: string, match: string, deal: number, race: string} & Move} MoveFrame
 *
 * @typedef {object} Move
 * @property {Act} act
 * @property {Place} [place] For `swap`, `pick`, `give` and `slap`.
 * @property {number} [reaction] For `slap`: whole milliseconds since the frame that showed the discard.
 * @property {number} [badge] For `set_level` and `remove_computer`.
 * @property {Level} [level] For `set_level`.
 */

/**
 * The page itself asks before `call` and before `leave` in mid-match, so the server takes both at once.
 * `deal` starts the match from the lobby, and says "ready" at a count. `put_down` ends the seat's looks.
 * `skip` ends a wait for a person who is alone. `play_computers` opens a table after the lesson.
 * `new_table` opens one after a closed table, and in place of a match that is paused or has stalled.
 *
 * @typedef {"join" | "leave" | "add_computer" | "set_level" | "remove_computer" | "deal" | "rematch"
 *   | "look" | "put_down" | "draw" | "take" | "swap" | "use" | "pick" | "discard" | "slap" | "give" | "call"
 *   | "pass" | "skip" | "wake" | "break" | "resume" | "new_table" | "play_computers"} Act
 */

/**
 * From the server. `texts` comes before the first view, and again if the language changes. After `refused`
 * the server closes the socket, and the page shows the sentence and stops; after any other close it
 * reconnects. Something, if only a `ping`, comes every five seconds, so that the page can tell a dead
 * socket.
 *
 * @typedef {{type: "texts", language: string, texts: Record<string, string>}
 *   | {type: "ping", n: number}
 *   | {type: "refused", text: string}
 *   | AnswerFrame
 *   | ViewFrame} ServerFrame
 */

/**
 * `text` is a whole sentence in plain text. The page shows it when the move was not made (`ok` is false) and
 * for a slap, whose answer waits for the verdict.
 *
 * @typedef {{type: "answer", id: string, ok: boolean, text: string}} AnswerFrame
 */

/**
 * The whole view, on every change. `events` are those since this socket's last view (or `since`), oldest
 * first, and only serve the animation: none on a first view, and if any are lost the page still ends at
 * `view`. `version` never falls on one table, and a view may change while it stays (a look ends, a card is
 * shown).
 *
 * @typedef {{type: "view", version: number, now: number, view: View, events: GameEvent[]}} ViewFrame
 */

/**
 * @typedef {object} View
 * @property {string} match Names the match, and changes with a rematch.
 * @property {"lobby" | "deal" | "count" | "over" | "idle" | "stopped" | "deserted"} stage
 * @property {string} [title] The chat's.
 * @property {number | null} [me] The viewer's badge. A watcher has none.
 * @property {number} number Of the deal, from 1; 0 in the lobby.
 * @property {number} deals
 * @property {Rules} rules
 * @property {Seat[]} seats In the order of play, then those who are not dealt in.
 * @property {Act[]} may What the viewer may do now. `draw` and `take` are there during the time for slaps
 *   too, and the page holds them back until `deal.draw_at`.
 * @property {Wait | null} [wait]
 * @property {boolean} [paused] Everyone is away.
 * @property {Deal | null} [deal] In the stage `deal`.
 * @property {Look[]} [looks] The viewer's own, but for the drawn card.
 * @property {Verdict | null} [verdict] Of the latest race that was won in this deal, also at its count.
 * @property {Count | null} [count] In the stages `count` and `over`.
 * @property {Lesson | null} [lesson] At the lesson's table, its count included.
 * @property {string | null} [invite] A `https://t.me/` link for "Play with a friend".
 */

/**
 * @typedef {object} Rules
 * @property {number} court_points
 * @property {number} [call_price] What a call that fails adds.
 * @property {Record<string, Step[]>} powers By rank. A red king never has one.
 * @property {"points" | "rank"} slap_match
 * @property {string[]} [notes] The house rules that differ from the default, in words.
 */

/**
 * @typedef {object} Seat
 * @property {number} badge
 * @property {string} name
 * @property {number} [total] With the deal that is being counted.
 * @property {Level | null} [level] A computer's.
 * @property {boolean[] | null} [slots] Whether each holds a card. Null for a seat that is not dealt in.
 * @property {number} [behind] Penalty cards that wait behind the row.
 * @property {boolean} [ready] Has had the opening look, or at a count has asked for the next deal.
 * @property {boolean} [asleep]
 * @property {boolean} [left]
 */

/**
 * What the table waits for, and the ring that runs down. `until` is null if no clock runs.
 *
 * @typedef {object} Wait
 * @property {"looks" | "slaps" | "turn" | "count" | "break" | "board"} why `turn` covers a gift, and `board`
 *   is the chat's board, which Telegram has yet to accept.
 * @property {number} since
 * @property {number | null} [until]
 * @property {number | null} [by] Who called the break.
 */

/**
 * @typedef {object} Deal
 * @property {"opening" | "draw" | "hold" | "power" | "last"} phase
 * @property {number | null} [turn]
 * @property {number} stock How many cards it has.
 * @property {number} pile How many cards it has, a covered one included.
 * @property {Card | null} [top] Null while the pile is empty or `covered`.
 * @property {boolean} [covered] The latest discard lies face down until the chat's board shows it too.
 * @property {string} [race] Names the latest discard's race; empty before the first.
 * @property {boolean} [open] That race can still be won.
 * @property {number | null} [draw_at] No draw is taken before this.
 * @property {number | null} [giver]
 * @property {Place | null} [gap] Where the gift goes.
 * @property {number | null} [caller]
 * @property {boolean} [must_swap] The card in hand came from the pile.
 * @property {Card | null} [drawn] This and the rest are only for the viewer who holds the card.
 * @property {Step[]} [steps] What is left of the power in use.
 * @property {Place | null} [picked] The first card of a swap of two.
 */

/** @typedef {{place: Place, card: Card, until: number}} Look */

/**
 * @typedef {object} Verdict
 * @property {string} race
 * @property {number} winner
 * @property {[badge: number, ms: number][]} [times] What each right slap counted as, the winner's first.
 */

/**
 * @typedef {object} Count
 * @property {Hand[]} hands In the order of play.
 * @property {number | null} [caller]
 * @property {boolean} [held] Whether the call held.
 * @property {Standing[]} standings Best first.
 * @property {string[]} [notes] Honours and the like, in words.
 *
 * @typedef {{badge: number, cards: Card[], added: number, score: number}} Hand `score` is the cards' points
 *   plus `added`.
 *
 * @typedef {object} Standing
 * @property {number} badge
 * @property {number} total
 * @property {boolean} [won] The match.
 * @property {number | null} [rating]
 * @property {number | null} [change] Of the rating, by this match.
 */

/**
 * @typedef {{text: string, act?: Act | null, place?: Place | null}} Lesson The step, and the move it asks
 *   for.
 */

/**
 * The game's events, with `seat` as a badge. A `card` is null where it may not be seen, or not any more: a
 * covered discard, and a miss or a taken card from before a reconnect. `penalty` is the slot that the penalty
 * card took.
 *
 * @typedef {{seat: number} & (
 *   {kind: "drew" | "reshuffled" | "called" | "went_out"}
 *   | {kind: "joined" | "left" | "back" | "asleep"}
 *   | {kind: "took" | "discarded", card?: Card | null}
 *   | {kind: "swapped" | "moved_up", slot: number}
 *   | {kind: "looked", place: Place}
 *   | {kind: "exchanged", one: Place, other: Place}
 *   | {kind: "slapped", place: Place, card?: Card | null}
 *   | {kind: "missed", place: Place, card?: Card | null, penalised?: boolean, penalty?: number | null}
 *   | {kind: "gave", slot: number, to: Place}
 * )} GameEvent
 */

export {};
