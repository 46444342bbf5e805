import js from '@eslint/js'

export default [
  js.configs.recommended,
  // The type checker knows the globals of Node, of the browser and of the page's other scripts.
  { rules: { 'no-undef': 'off' } },
  {
    files: ['**/page/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
]
