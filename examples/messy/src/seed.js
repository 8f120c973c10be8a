console.log(JSON.stringify([{ form: "mug", glaze: "celadon", cents: 2400 }]));
