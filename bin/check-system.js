// Ends with one line where no project could be made. SQLite's binary asks more of a system than Node does.
import Database from 'better-sqlite3'
import { failAsUnserved } from './system.js'

try {
  new Database(':memory:').close()
} catch (error) {
  failAsUnserved(error.message.split('\n')[0].replace(/ \(required by .*/, ''))
}
