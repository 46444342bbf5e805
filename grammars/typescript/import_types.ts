let rooms: import('./list').List<string> // gives: ./list type
const actual = load<typeof import('./clock')>('clock') // gives: ./clock type
const page = { view: import('./view') } // gives: ./view dynamic
