import defer * as charts from './charts' // gives: ./charts static
const later = import.defer('./editor') // gives: ./editor dynamic
