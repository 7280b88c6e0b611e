import js from "@eslint/js";

// TypeScript's checker finds undefined names, and knows those of Node and of the browser.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
