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
 */

/**
 * From the page. `hello` comes first, and `since` is the version that the page had before its socket dropped.
 * `here` is sent whenever the page is hidden or shown, and every five seconds while it is shown. `opens` is the
 * `kind` of a way that starts a game, and an id for that request. `ways` asks for the frame of that name.
 *
 * @typedef {{type: "hello", launch: string, start: string, since: number | null, opens?: [string, string]}
 *   | {type: "pong", n: number}
 *   | {type: "here", shown: boolean}
 *   | {type: "react", sign: string}
 *   | {type: "ways"}
 *   | MoveFrame} PageFrame
 */

/**
 * A move is sent again, with the same `id`, after a reconnect, until it is answered. `match`, `deal`,
 * `turn` and `race` are copied from the view in which it was made, so the server can drop one that is overtaken.
 *
 * @typedef {{type: "move", id: string, match: string, deal: number, turn: number, race: string} & Move} MoveFrame
 *
 * @typedef {object} Move
 * @property {Act} act
 * @property {Record<string, string>} [choices] For `save_rules`, with the `fingerprint` of the form.
 * @property {string} [fingerprint]
 * @property {Place} [place] For `swap`, `pick`, `give` and `slap`.
 * @property {number} [reaction] For `slap`: whole milliseconds since the frame that showed the discard.
 * @property {number} [badge] For `set_level` and `remove_computer`.
 * @property {Level} [level] For `set_level`.
 */

/**
 * What a button or a card is tapped for: a value of `Act` in `match/offers.py`. A button's label is the text
 * with that key. The page asks a view's `asks` before it sends the act, so the server takes it at once.
 *
 * @typedef {string} Act
 */

/**
 * From the server. `texts` comes before the first view, and again if the language or the rules
 * change. After `refused` the server closes the socket, and the page shows the sentence, and tries again only
 * with `retry`. After any other close it reconnects. Something, if only a `ping`, comes every five seconds, so that the page can
 * tell a dead socket.
 *
 * @typedef {{type: "texts", language: string, texts: Record<string, string>, reactions?: string[],
 *     rules: Rules,
 *     form?: import("./rules-form.js").Form | null}
 *   | {type: "ping", n: number}
 *   | {type: "refused", text: string, language?: string, retry?: boolean, ways?: Way[]}
 *   | {type: "ways", ways: Way[]}
 *   | {type: "reaction", seat: number, sign: string}
 *   | AnswerFrame
 *   | ViewFrame} ServerFrame
 */

/**
 * Somewhere to go. The page follows the `link` if there is one, and otherwise goes to the table `start`.
 *
 * @typedef {object} Way
 * @property {"table" | "computers" | "lesson" | "friend" | "close"} kind
 * @property {string} label
 * @property {string} [detail] Who else is at that table.
 * @property {string} [start]
 * @property {string} [link]
 */

/**
 * `ok` says whether the move was made. `text` is empty if the view shows all that there is to say. A slap's
 * answer waits for the verdict, and `late` says that the slap lost its race.
 *
 * @typedef {{type: "answer", id: string, ok: boolean, text: string, late?: boolean}} AnswerFrame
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
 * @property {"lobby" | "deal" | "count" | "over" | "idle" | "stopped" | "deserted" | "abandoned"} stage
 * @property {string} [heading] This and every other text is plain, and in the reader's language.
 * @property {string} [prompt] What to do now.
 * @property {string[]} [story] The last turn and what has happened since, oldest first. It names no card.
 * @property {{review?: string, sheet?: string, records?: string, needed?: boolean}} [past] What `past.js` may
 *   ask about, and whether the table waits for the viewer.
 * @property {string} [notice] Why the table has closed.
 * @property {number | null} [me] The viewer's badge. A watcher has none.
 * @property {number} number Of the deal, from 1; 0 in the lobby.
 * @property {number} [turn] How many turns of the deal have been played.
 * @property {Seat[]} seats In the order of play, then those who are not dealt in.
 * @property {Act[]} may What the viewer may do.
 * @property {Record<Act, number | null>} [held] When each of those opens that must wait; null if not known.
 * @property {Record<Act, string>} [asks] The question to ask before each of those that cannot be undone.
 * @property {{act: Act, targets?: Place[]} | null} [tap] What a tap on a card does, and the cards to mark.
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
 * The rules in force, in words.
 *
 * @typedef {object} Rules
 * @property {string[]} primer The game in a few lines. Each begins with a sign and a space.
 * @property {string[]} notes The house rules that differ from the default.
 * @property {[heading: string, lines: string[]][]} sections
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
 * @property {"table" | "chat" | "gone" | null} [where] Where the person is. A computer is nowhere.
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
 * @property {number | null} [top_points]
 * @property {string} [about_top] Its points and its power, in words.
 * @property {boolean} [covered] The latest discard lies face down until the chat's board shows it too.
 * @property {string} [race] Names the latest discard's race; empty before the first.
 * @property {number} [penalty_cards] How many cards a wrong slap adds to a hand.
 * @property {boolean} [open] That race can still be won.
 * @property {number | null} [giver]
 * @property {Place | null} [gap] Where the gift goes.
 * @property {number | null} [caller]
 * @property {number | null} [locked] The caller, if the rules keep their cards safe from the others.
 * @property {Card | null} [drawn] This and the rest are only for the viewer who holds the card.
 * @property {number | null} [drawn_points]
 * @property {Place | null} [picked] The first card of a swap of two.
 */

/** @typedef {{place: Place, card: Card, points: number, until: number}} Look */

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
 * @property {string[]} [suspense] How the deal ended, for as long as some hands are face down.
 * @property {string[]} [ending] The same, once all are up.
 * @property {string} [winners] Who won the match.
 * @property {Standing[]} standings Best first.
 * @property {string[]} [notes] Honours and the like, in words.
 *
 * @typedef {{badge: number, cards: Card[], points: number[], added: number, score: number}} Hand `score` is
 *   the cards' `points` plus `added`.
 *
 * @typedef {object} Standing
 * @property {number} badge
 * @property {number | null} [place] From 1. Someone who was removed has none.
 * @property {number} total
 * @property {boolean} [won] The match.
 * @property {number | null} [rating]
 * @property {boolean} [provisional] The rating rests on only a few matches.
 * @property {number | null} [change] Of the rating, by this match.
 */

/** @typedef {{act?: Act | null}} Lesson The move that the lesson asks for. */

/**
 * The game's events, with `seat` as a badge. A `card` is null where it may not be seen, or not any more: a
 * covered discard, and a miss or a taken card from before a reconnect. `penalties` has the slot that each
 * penalty card took, or null for one that waits behind the row.
 *
 * @typedef {{seat: number} & (
 *   {kind: "drew" | "reshuffled" | "called" | "went_out"}
 *   | {kind: "joined" | "left" | "back" | "asleep"}
 *   | {kind: "took" | "discarded", card?: Card | null}
 *   | {kind: "swapped" | "moved_up", slot: number}
 *   | {kind: "looked", place: Place}
 *   | {kind: "exchanged", one: Place, other: Place}
 *   | {kind: "slapped", place: Place, card?: Card | null}
 *   | {kind: "missed", place: Place, card?: Card | null, penalties?: (number | null)[]}
 *   | {kind: "gave", slot: number, to: Place}
 * )} GameEvent
 */

export {};
