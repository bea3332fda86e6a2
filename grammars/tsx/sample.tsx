import { memo, useState } from 'react';

type Props = {
  titles: string[];
};

function Row({ title }: { title: string }) {
  return <li>{title /* As it was typed. */}</li>;
}

export const Shelf = ({ titles }: Props) => {
  // prettier-ignore
  const [shown] = useState(titles);
  // const sorted = titles.sort();
  return (
    <ul>
      {/* One row for each book. */}
      {shown.map((title) => <Row key={title} title={title} />)}
    </ul>
  );
};

export const Empty = memo(() => {
  return <p>There are no books yet.</p>;
});

export default Row;
