import { useState } from "preact/hooks";
import { review } from "../messages/review";

const PAGE = 100;

export interface Paging {
  limit: number;
  more(): void;
}

/** Long lists show a page at a time, so that they open as fast as short ones. */
export function usePaging(): Paging {
  const [limit, setLimit] = useState(PAGE);
  return { limit, more: () => setLimit(limit + PAGE) };
}

/** The last row of a list, when more were found than are shown. */
export function MoreButton({ paging, found }: { paging: Paging; found: number }) {
  return found > paging.limit ? (
    <li>
      <button class="quiet grow" onClick={paging.more}>
        {review.more}
      </button>
    </li>
  ) : null;
}
