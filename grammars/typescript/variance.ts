interface Channel<in Input, out Output> {
  <Next>(next: Next): Output
  <Next>(next: Next, input: Input): Output
}
import { send } from './send' // gives: ./send static
const reply = import('./reply') // gives: ./reply dynamic
