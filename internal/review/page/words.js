// The language of the page. Everything that it says is in english.js and chinese.js.

import { chinese } from "./chinese.js";
import { english } from "./english.js";

/** The words of the current language. */
export let say = (sessionStorage.getItem("language") ?? navigator.language).startsWith("zh") ? chinese : english;

export function switchLanguage() {
  say = say === english ? chinese : english;
  sessionStorage.setItem("language", say.code);
}
