/** The JSON that Python sends and the viewer draws. This file holds types only. */

/**
 * Answers questions about one search: from the server, or from the offline file.
 * @typedef {{ask: (question: string, params?: Record<string, any>) => Promise<any>}} Source
 */

/**
 * One end of a node's window, on the number line.
 * @typedef {object} Bracket
 * @property {string} text
 * @property {number} at from 0 to 1
 * @property {number | null} source the node whose value set it
 */

/**
 * How a node looks from a step on.
 * @typedef {object} NodeState
 * @property {number} step
 * @property {string} label short enough for the shape
 * @property {string} [value] in full, and in words
 * @property {boolean} [hollow] the label is only a bound
 * @property {[string, string]} [window] alpha and beta
 * @property {[Bracket, Bracket]} [brackets] the same, in the root's view
 * @property {number} [searched] children so far
 * @property {number} [weight] MCTS: visits
 * @property {boolean} [shut] the window has closed
 */

/**
 * @typedef {object} DrawnNode
 * @property {number} id its opening step; negative under a skipped move
 * @property {number | null} parent
 * @property {number} index among its siblings, of which a window may hold only some
 * @property {number} ply
 * @property {string} move
 * @property {"max" | "min" | "chance" | "leaf" | "terminal" | "table" | "skipped"} shape
 * @property {"max" | "min" | "chance"} side
 * @property {number} open
 * @property {number} close
 * @property {number} size the nodes of its subtree
 * @property {number} children how many it has
 * @property {NodeState[]} states
 * @property {boolean} [best] its parent's choice
 * @property {boolean} [cuts] it closed its parent's window
 * @property {string} [skip] why it was skipped: "cutoff", or a heuristic's name
 * @property {"max" | "min" | "chance" | "leaf"} [ghost] the shape that a skipped node would have had
 * @property {number} [tries] 2 or more for a re-search
 * @property {number} [rank] for sorting by value
 * @property {string} [badge]
 * @property {string} [tone] a CSS class
 */

/** @typedef {string | {text: string, node: number}} Part of a sentence: text, or a link to a node */

/**
 * @typedef {object} Narration
 * @property {number} node the one that the step is about
 * @property {string} title
 * @property {Part[]} parts
 * @property {number} [tip] MCTS: where the simulation turns back
 * @property {{text: string, at: number}} [arrival] a value that reaches the parent
 */

/**
 * Everything needed to draw the steps from `start` on, one for each narration.
 * @typedef {{start: number, nodes: DrawnNode[], narrations: Narration[]}} StepWindow
 */

/**
 * @typedef {object} Scene
 * @property {Map<number, DrawnNode>} nodes
 * @property {number} step
 * @property {number} current
 * @property {number | null} [selected]
 * @property {number} [tip] the Path layout goes on down to this node
 * @property {"whole" | "path"} layout
 * @property {number} plies the deepest, which fixes the height of rows
 * @property {{step: number, level: string}[]} [flags] findings
 * @property {Set<number>} [folded] nodes whose children are hidden
 */

/** @typedef {{row: number, column: number, text: string, owner: number | null, is_last: boolean, height: number}} Cell */

/**
 * @typedef {object} Picture
 * @property {"stones" | "marks" | "pits"} style
 * @property {number} rows
 * @property {number} columns
 * @property {Cell[]} cells
 * @property {{move: string, cells: number[]}[]} clicks
 * @property {string[]} row_labels
 * @property {string[]} column_labels
 */

/** @typedef {Picture | {lines: string[][]}} Board */

/** @typedef {{file: string, line: number, lines: [number, string][], step?: number}} SourceLines */

/**
 * What a panel of the replay may read and do.
 * @typedef {object} Controls
 * @property {Source} source
 * @property {Record<string, any>} summary of the search
 * @property {boolean} offline there is no server, so some questions cannot be asked
 * @property {(step: number) => Promise<void>} seek
 * @property {(node: number | null) => Promise<void>} select
 * @property {(search: number, step?: number) => unknown} openSearch
 */

/** @typedef {Scene & {narration: Narration, window: StepWindow, own: boolean}} Frame what is on screen */

/** @typedef {{element: HTMLElement, update: (frame: Frame) => unknown}} Panel */

export {};
