// As a Chatwoot dashboard app, the panel is told by its parent which conversation is open.
// The content policy has already limited who that parent can be.
addEventListener("message", ({ source, data }) => {
  if (source !== parent || !String(data).includes('"appContext"')) return;
  const { account_id, id } = JSON.parse(data).data.conversation;
  location.search = new URLSearchParams({ conversation: `chatwoot:${account_id}:${id}` });
});
parent.postMessage("chatwoot-dashboard-app:fetch-info", "*");
