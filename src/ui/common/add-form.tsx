import type { ReactElement } from 'react';

/** A name to type and a button. `add` says whether it took the name. */
export function AddForm({ what, add }: { what: string; add(name: string): boolean }): ReactElement {
  return (
    <form
      className="add-form"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (add(String(new FormData(form).get('name')))) form.reset();
      }}
    >
      <input name="name" aria-label={`New ${what}`} placeholder={`New ${what}`} autoComplete="off" required />
      <button type="submit">Add</button>
    </form>
  );
}
