type Read<Page> = (paging: { pageSize: number; pageToken: string }) => Promise<Page>;

export async function* pages<Page extends { nextPageToken: string }>(read: Read<Page>): AsyncGenerator<Page> {
  let pageToken = "";
  do {
    const page = await read({ pageSize: 1000, pageToken });
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken);
}

/** Every item of a short list. */
export async function everyPage<Page extends { nextPageToken: string }, Item>(
  read: Read<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages(read)) items.push(...itemsOf(page));
  return items;
}
