import { history } from "../messages/options";
import type { Search } from "../shared/protocol";
import { distinct } from "../ui/controls";
import { formatDay, HideRow } from "../ui/hides";
import { useCall } from "../ui/page";
import { siteName } from "../ui/settings";
import { Chart } from "./chart";
import { SearchableList } from "./parts";

function useHides(search: Search) {
  const loaded = useCall("log", search);
  return { ...loaded, value: loaded.value?.hides };
}

export function History() {
  const days = useCall("stats", {}).value?.days;
  const clicks = useCall("clicks", {}).value?.clicks ?? [];
  const kept = new Set(clicks.filter(({ action }) => action === "keep").map(({ text }) => text));
  return (
    <>
      <p class="muted">{history.about}</p>
      <Chart days={days ?? []} />
      <SearchableList
        useRows={useHides}
        empty={history.empty}
        rows={(found) =>
          distinct(found, ({ page, reason, comment }) => `${page} ${reason} ${comment.text}`).map(
            ({ item: hide, count }) => (
              <HideRow
                key={hide.id}
                hide={hide}
                count={count}
                page={{ site: hide.site, id: hide.page, title: hide.title }}
                isKept={kept.has(hide.comment.text)}
              >
                <p class="muted comment">
                  {[formatDay(hide.at), siteName(hide.site), hide.title ?? hide.page].join(" · ")}
                </p>
              </HideRow>
            ),
          )
        }
      />
    </>
  );
}
