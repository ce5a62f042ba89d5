/** Yahoo!ニュース. Its comments are read from the page. Class names are generated, but tracking marks last. */

import { Replies } from "../replies/replies";
import { countIn, textOf } from "../replies/text";

const marked = (pair: string): string => `[data-cl-params*="${pair}"]`;
/** Experts' comments have other modules, and are left alone. */
const AUTHOR = `${marked("_cl_link:profnm")}:is(${marked("_cl_vmodule:cmt_usr;")}, ${marked("_cl_vmodule:rep;")})`;
const HEADLINE = `${marked("_cl_vmodule:headline;_cl_link:title")}, article > header h1`;

/** Comments nest in other articles, so only what is nearest to this one belongs to it. */
function own(article: HTMLElement, selector: string): Element[] {
  return [...article.querySelectorAll(selector)].filter((found) => found.closest("article") === article);
}

function authorOf(article: HTMLElement): string | undefined {
  const link = article.querySelector(AUTHOR);
  return link?.closest("article") === article
    ? /\/users\/([^/?#]+)/.exec(link.getAttribute("href") ?? "")?.[1]
    : undefined;
}

export function content(): void {
  new Replies({
    site: "yahoo",
    selector: "article",
    pageId: () => /^\/(?:expert\/)?articles\/(\w+)/.exec(location.pathname)?.[1],
    // A reply has no permalink. Author and text tell comments apart.
    identify: authorOf,
    read: (article) => ({
      text: own(article, "p")
        .map(textOf)
        .reduce((longest, text) => (text.length > longest.length ? text : longest), ""),
      author: authorOf(article),
      likes: countIn(own(article, marked("_cl_link:agbtn1"))[0]?.closest("li")?.textContent),
    }),
    describe: () => ({ title: textOf(document.querySelector(HEADLINE)).trim() || document.title }),
    expects: () =>
      location.pathname.endsWith("/comments") && !document.body?.textContent.includes("コメント0件"),
  });
}
